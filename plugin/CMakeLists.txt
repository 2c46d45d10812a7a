# The ways in: the libraries and the command.

set(exports LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

add_library(spvkiln_shared SHARED $<TARGET_OBJECTS:spvkiln_objects>)
set_target_properties(spvkiln_shared PROPERTIES OUTPUT_NAME spvkiln EXPORT_NAME shared
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(spvkiln_shared PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(spvkiln_shared PRIVATE ${exports} LINKER:--no-undefined)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(spvkiln ${command_sources})
target_link_libraries(spvkiln PRIVATE spvkiln_core)
