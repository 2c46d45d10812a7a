# Defines spvkiln::spirv-tools-opt, which a project links in place of SPIRV-Tools-opt. Like that
# target it brings SPIRV-Tools with it: the project's own if it has one by now, else one found here.

if(TARGET spvkiln::spirv-tools-opt OR NOT TARGET spvkiln::spirv-tools-opt-archive)
  return()
endif()

block()
  set(headers "")
  if(TARGET SPIRV-Tools-static)
    set(tools SPIRV-Tools-static)
  elseif(TARGET SPIRV-Tools)
    set(tools SPIRV-Tools)
  else()
    list(PREPEND CMAKE_PREFIX_PATH ${SPVKILN_TOOLS_PREFIX})
    list(APPEND CMAKE_PREFIX_PATH $ENV{VULKAN_SDK})
    find_path(SPVKILN_TOOLS_INCLUDE spirv-tools/libspirv.h)
    find_library(SPVKILN_TOOLS_CXX_LIBRARY SPIRV-Tools)
    set(headers ${SPVKILN_TOOLS_INCLUDE})
    set(tools ${SPVKILN_TOOLS_CXX_LIBRARY})
  endif()

  if(tools)
    # The whole archive, so that it also serves a library later on the link line, such as glslang,
    # which would otherwise take Khronos' definitions without a word.
    add_library(spvkiln::spirv-tools-opt INTERFACE IMPORTED ${spvkiln_stand_in_scope})
    target_link_libraries(spvkiln::spirv-tools-opt INTERFACE
                          "$<LINK_LIBRARY:WHOLE_ARCHIVE,spvkiln::spirv-tools-opt-archive>" ${tools})
    target_include_directories(spvkiln::spirv-tools-opt INTERFACE ${headers})
  endif()
endblock()
