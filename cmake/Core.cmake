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
     ir/*.c spv_io/*.c validate/*.c passes/*.c plugin/library/*.c plugin/files/*.c)
list(FILTER core_sources EXCLUDE REGEX "/validate/bridge/[^/]*$")
if(EXISTS ${PROJECT_SOURCE_DIR}/ir/generate_grammar.py)
  list(APPEND core_sources ${grammar_tables})
endif()

add_library(spvkiln_objects OBJECT ${core_sources})
target_include_directories(spvkiln_objects SYSTEM PRIVATE ${SPVKILN_SPIRV_HEADERS})
set_property(SOURCE plugin/library/version.c PROPERTY COMPILE_DEFINITIONS
             SPVKILN_VERSION="${PROJECT_VERSION}")

add_library(spvkiln_core STATIC $<TARGET_OBJECTS:spvkiln_objects>)
target_include_directories(spvkiln_core SYSTEM INTERFACE ${SPVKILN_SPIRV_HEADERS})
target_link_libraries(spvkiln_core PUBLIC m Threads::Threads ${CMAKE_DL_LIBS})
