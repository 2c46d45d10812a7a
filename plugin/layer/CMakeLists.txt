# VK_LAYER_SPVKILN_optimizer. It holds its own copy of the library and exports one function.

add_library(spvkiln_layer MODULE create_infos.c dispatch.c hashes.c log.c replacements.c rewriter.c
                                 shaders.c)
set_target_properties(spvkiln_layer PROPERTIES OUTPUT_NAME VkLayer_spvkiln)
target_link_libraries(spvkiln_layer PRIVATE spvkiln_core Vulkan::Headers)
target_link_options(spvkiln_layer PRIVATE LINKER:--exclude-libs,ALL)

# One manifest for the build tree, and one to install.
set(library_folder ..)
configure_file(manifest.json.in ${PROJECT_BINARY_DIR}/layer/VkLayer_spvkiln.json @ONLY)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d
     ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(manifest.json.in VkLayer_spvkiln.json @ONLY)
