/* The specification's universal limits that more than one folder must keep to. */
#pragma once

#define MAX_STRUCT_MEMBERS 16383
#define MAX_CHAIN_INDICES 255 /* also of OpCompositeExtract and OpCompositeInsert */
