# test-runner uses spvkiln-run as a user would.

if(TARGET spvkiln-run)
  spvkiln_add_test(runner spvkiln_runner)
  add_dependencies(test-runner spvkiln-run)
  find_package(PNG REQUIRED)
  target_include_directories(test-runner SYSTEM PRIVATE ${PNG_PNG_INCLUDE_DIR})
  target_link_libraries(test-runner PRIVATE ${PNG_LIBRARY})

  add_library(modest_device MODULE modest_device/layer.c)
  target_link_libraries(modest_device PRIVATE Vulkan::Headers)
  set_target_properties(modest_device PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                 ${PROJECT_BINARY_DIR}/modest_device)
  configure_file(modest_device/manifest.json ${PROJECT_BINARY_DIR}/modest_device/manifest.json
                 COPYONLY)
  add_dependencies(test-runner modest_device)
endif()
