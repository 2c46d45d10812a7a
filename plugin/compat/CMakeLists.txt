# The stand-in for Khronos' libSPIRV-Tools-opt, shared and static. Each holds the whole of spvkiln,
# so that one file is all that a user preloads or links.

enable_language(CXX)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spvkiln_compat_objects OBJECT ${sources})
target_include_directories(spvkiln_compat_objects SYSTEM PRIVATE ${SPVKILN_TOOLS_INCLUDE})
set_target_properties(spvkiln_compat_objects PROPERTIES CXX_VISIBILITY_PRESET default
                      VISIBILITY_INLINES_HIDDEN ON)

# A member can be defined only if the installed class declares it, and the header has no version.
file(READ ${SPVKILN_TOOLS_INCLUDE}/spirv-tools/optimizer.hpp header)
if(header MATCHES "RegisterSizePasses\\(bool")
  target_compile_definitions(spvkiln_compat_objects PUBLIC RECIPES_TAKE_PRESERVE_INTERFACE)
endif()
if(header MATCHES "RegisterPassFromFlag\\([^)]*bool")
  target_compile_definitions(spvkiln_compat_objects PUBLIC FLAGS_TAKE_PRESERVE_INTERFACE)
endif()

set(objects $<TARGET_OBJECTS:spvkiln_compat_objects> $<TARGET_OBJECTS:spvkiln_sealed>)
add_library(spvkiln_compat SHARED ${objects})
add_library(spvkiln_compat_static STATIC ${objects})
foreach(library IN ITEMS spvkiln_compat spvkiln_compat_static)
  add_dependencies(${library} spvkiln_static)
  target_link_libraries(${library} PRIVATE ${system_libraries})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME SPIRV-Tools-opt LINKER_LANGUAGE CXX
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/compat
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/compat
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
endforeach()

if(WIN32 OR APPLE)
  set_target_properties(spvkiln_compat PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  target_link_libraries(spvkiln_compat PRIVATE ${SPVKILN_TOOLS_CXX_LIBRARY})
else()
  # SPIRV-Tools is left for the client to bring, so that a preloaded stand-in can never load
  # another version in its place. Its functions are bound at their first call, so that the shells
  # and build tools that inherit LD_PRELOAD still start.
  target_link_options(spvkiln_compat PRIVATE LINKER:-z,lazy
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

set_target_properties(spvkiln_compat_static PROPERTIES EXPORT_NAME spirv-tools-opt-archive)
add_library(spvkiln::spirv-tools-opt-archive ALIAS spvkiln_compat_static)
set(spvkiln_stand_in_scope GLOBAL)
include(../cmake/spvkilnStandIn.cmake)
