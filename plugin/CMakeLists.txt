# The ways in: the libraries, the command, the stand-in for SPIRV-Tools' optimizer, and the layer.

set_property(SOURCE ${merged_object} PROPERTY GENERATED ON)
add_library(spvkiln_shared SHARED ${merged_object})
add_dependencies(spvkiln_shared spvkiln_core)
set_target_properties(spvkiln_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME spvkiln)
target_link_options(spvkiln_shared PRIVATE
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

# Private names are made local, so that they cannot clash with those of a program that links this.
add_custom_command(
  OUTPUT spvkiln_public.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged_object} spvkiln_public.o
  DEPENDS spvkiln_core ${merged_object}
  VERBATIM)
add_library(spvkiln_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/spvkiln_public.o)
set_target_properties(spvkiln_static PROPERTIES EXPORT_NAME static)
# A program that holds the library finds the bridge by its run path.
target_link_options(spvkiln_static INTERFACE "LINKER:-rpath,$<TARGET_FILE_DIR:spvkiln::static>")

foreach(library IN ITEMS spvkiln_shared spvkiln_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spvkiln LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE m pthread ${CMAKE_DL_LIBS})
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(spvkiln ${command_sources})
set_target_properties(spvkiln PROPERTIES EXPORT_NAME command)
target_link_libraries(spvkiln PRIVATE spvkiln_core)

add_library(spvkiln::spvkiln ALIAS spvkiln_shared)
add_library(spvkiln::static ALIAS spvkiln_static)
add_executable(spvkiln::command ALIAS spvkiln)

if(EXISTS ${SPVKILN_TOOLS_INCLUDE}/spirv-tools/optimizer.hpp)
  add_subdirectory(compat)
endif()
if(Vulkan_FOUND)
  add_subdirectory(layer)
endif()
