# The optimizer's code, compiled once. Inside the project, link spvkiln_core: it holds the public
# API and everything private.

set(grammar_dir ${SPVKILN_SPIRV_HEADERS}/spirv/unified1)
set(grammar_tables ${PROJECT_BINARY_DIR}/grammar_tables.c)
file(GLOB grammar_files ${grammar_dir}/*.grammar.json)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/ir/generate_grammar.py ${grammar_dir}
          ${grammar_tables}
  DEPENDS ir/generate_grammar.py ${grammar_files}
  VERBATIM)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     base/*.c ir/*.c analysis/*.c rewrite/*.c spv_io/*.c validate/*.c passes/*.c
     plugin/library/*.c plugin/files/*.c)

add_library(spvkiln_objects OBJECT ${core_sources} ${grammar_tables})
target_include_directories(spvkiln_objects SYSTEM PRIVATE ${SPVKILN_SPIRV_HEADERS})
set_property(SOURCE plugin/library/version.c PROPERTY COMPILE_DEFINITIONS
             SPVKILN_VERSION="${PROJECT_VERSION}")

# All the objects linked into one. Optimization across files happens here, once, and not in every
# program that uses the code.
set(lto_options "")
if(SPVKILN_LTO AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release
   AND NOT SPVKILN_SANITIZE)
  target_compile_options(spvkiln_objects PRIVATE -flto)
  set(lto_options -flto=auto -flinker-output=nolto-rel)
endif()
set(merged_object ${PROJECT_BINARY_DIR}/spvkiln_merged.o)
add_custom_command(
  OUTPUT ${merged_object}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${lto_options} -o ${merged_object}
          $<TARGET_OBJECTS:spvkiln_objects>
  DEPENDS spvkiln_objects $<TARGET_OBJECTS:spvkiln_objects>
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(spvkiln_core STATIC ${merged_object})
set_target_properties(spvkiln_core PROPERTIES LINKER_LANGUAGE C)
target_include_directories(spvkiln_core SYSTEM INTERFACE ${SPVKILN_SPIRV_HEADERS})
target_link_libraries(spvkiln_core PUBLIC m Threads::Threads ${CMAKE_DL_LIBS})
