# The library's code. Inside the project, link spvkiln_core: it holds the public API, everything
# private, and plugin/files.

set(grammar_dir ${SPVKILN_SPIRV_HEADERS}/spirv/unified1)
set(grammar_tables ${PROJECT_BINARY_DIR}/grammar_tables.c)
file(GLOB grammar_files ${grammar_dir}/*.grammar.json)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/ir/generate_grammar.py ${grammar_dir}
          ${grammar_tables}
  DEPENDS ir/generate_grammar.py ${grammar_files}
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     base/*.[ch] ir/*.[ch] analysis/*.[ch] rewrite/*.[ch] spv_io/*.[ch] validate/*.[ch]
     passes/*.[ch] plugin/library/*.[ch] plugin/files/lists.[ch])
set(library_files ${library_sources})
list(FILTER library_sources INCLUDE REGEX "\\.c$")
list(JOIN library_sources "\n" source_list)
file(CONFIGURE OUTPUT library_sources.txt CONTENT "${source_list}\n")

# spvkiln_amalgamate(FILE OPTION...) joins the sources into that file.
function(spvkiln_amalgamate file)
  set(generator ${PROJECT_SOURCE_DIR}/plugin/amalgamation)
  add_custom_command(
    OUTPUT ${file}
    COMMAND Python3::Interpreter -B ${generator}/amalgamate.py ${ARGN} --out ${file}
            --version ${PROJECT_VERSION} --spirv-headers ${SPVKILN_SPIRV_HEADERS}
            --tables ${grammar_tables} @${PROJECT_BINARY_DIR}/library_sources.txt
    DEPENDS ${generator}/amalgamate.py ${generator}/c_source.py LICENSE ${library_files}
            ${grammar_tables} ${PROJECT_BINARY_DIR}/library_sources.txt
    VERBATIM)
endfunction()

set(amalgamation_dir ${PROJECT_BINARY_DIR}/amalgamation)
configure_file(include/spvkiln/spvkiln.h ${amalgamation_dir}/spvkiln.h COPYONLY)
spvkiln_amalgamate(${amalgamation_dir}/spvkiln.c)
spvkiln_amalgamate(${PROJECT_BINARY_DIR}/spvkiln_joined.c --keep-private-names)
add_custom_target(spvkiln_grammar DEPENDS ${grammar_tables})
add_custom_target(spvkiln_amalgamation DEPENDS ${amalgamation_dir}/spvkiln.c)
add_dependencies(spvkiln_amalgamation spvkiln_grammar)
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(amalgamation)
  add_dependencies(amalgamation spvkiln_amalgamation)
endif()

# spvkiln_library_objects(NAME SOURCE...) is the library in one of its forms, built when needed.
function(spvkiln_library_objects name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  add_dependencies(${name} spvkiln_grammar)
  set_target_properties(${name} PROPERTIES SPVKILN_STANDARD_C ON)
  target_compile_definitions(${name} PRIVATE ${bridge_definitions})
endfunction()

# File by file.
spvkiln_library_objects(spvkiln_objects ${library_sources} ${grammar_tables})
target_include_directories(spvkiln_objects SYSTEM PRIVATE ${SPVKILN_SPIRV_HEADERS})
set_property(SOURCE plugin/library/version.c PROPERTY COMPILE_DEFINITIONS
             SPVKILN_VERSION="${PROJECT_VERSION}")

# As one file, which any compiler optimizes as a whole: once, and not in every program's link.
set(core_objects spvkiln_objects)
if(SPVKILN_LTO AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT SPVKILN_SANITIZE)
  spvkiln_library_objects(spvkiln_joined ${PROJECT_BINARY_DIR}/spvkiln_joined.c)
  set(core_objects spvkiln_joined)
endif()

# As users get it, with every private name static, so that none can clash with a program's.
spvkiln_library_objects(spvkiln_sealed ${amalgamation_dir}/spvkiln.c)
add_dependencies(spvkiln_sealed spvkiln_amalgamation)

file(GLOB file_sources CONFIGURE_DEPENDS plugin/files/*.c)
list(FILTER file_sources EXCLUDE REGEX "/lists\\.c$")
add_library(spvkiln_core STATIC $<TARGET_OBJECTS:${core_objects}> ${file_sources})
target_include_directories(spvkiln_core SYSTEM PUBLIC ${SPVKILN_SPIRV_HEADERS})
target_link_libraries(spvkiln_core PUBLIC ${system_libraries} Threads::Threads)
if(TARGET spvkiln_bridge)
  add_dependencies(spvkiln_core spvkiln_bridge)
endif()
