# spvkiln-run, and the library behind it that the tests also use.

find_package(PNG)
find_file(SPVKILN_VULKAN_REGISTRY vk.xml HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry
          NO_DEFAULT_PATH)
if(NOT PNG_FOUND OR NOT SPVKILN_VULKAN_REGISTRY)
  message(STATUS "spvkiln: no libpng or no vk.xml, so no spvkiln-run")
  return()
endif()

set(grammar ${SPVKILN_SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json)
add_custom_command(
  OUTPUT requirements.c
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/device/requirements.py
          ${SPVKILN_VULKAN_REGISTRY} ${grammar} requirements.c
  DEPENDS device/requirements.py ${SPVKILN_VULKAN_REGISTRY} ${grammar}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c device/*.c judge/*.c reflect/*.c shaders/*.c)
add_library(spvkiln_runner STATIC ${sources} requirements.c)
# Not PNG::PNG, whose zlib may clash with the one beside the Vulkan loader.
target_include_directories(spvkiln_runner SYSTEM PRIVATE ${PNG_PNG_INCLUDE_DIR})
target_link_libraries(spvkiln_runner PUBLIC spvkiln_core PRIVATE Vulkan::Vulkan ${PNG_LIBRARY})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(spvkiln-run ${cli_sources})
target_link_libraries(spvkiln-run PRIVATE spvkiln_runner)
set_target_properties(spvkiln-run PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS spvkiln-run)
