# What the project builds against. The optimizer needs only Python and SPIRV-Headers.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

# What the library links: libm, and what loading the bridge takes.
if(is_elf)
  set(system_libraries m ${CMAKE_DL_LIBS} ${CMAKE_THREAD_LIBS_INIT})
endif()

find_path(SPVKILN_SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json
          HINTS ENV VULKAN_SDK PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# SPIRV-Tools, for the bridge and the benchmark's peer. Its CMake package differs from one
# distribution to the next, and its C API does not.
block()
  list(PREPEND CMAKE_PREFIX_PATH ${SPVKILN_TOOLS_PREFIX})
  list(APPEND CMAKE_PREFIX_PATH $ENV{VULKAN_SDK})
  find_path(SPVKILN_TOOLS_INCLUDE spirv-tools/libspirv.h)
  find_library(SPVKILN_TOOLS_LIBRARY NAMES SPIRV-Tools-shared SPIRV-Tools NAMES_PER_DIR)
  find_library(SPVKILN_TOOLS_CXX_LIBRARY SPIRV-Tools)
  find_library(SPVKILN_TOOLS_OPT_LIBRARY SPIRV-Tools-opt)
endblock()

if(SPVKILN_VULKAN)
  find_package(Vulkan)
endif()

# A prefix's libraries need its own libstdc++, and only the old kind of run path reaches the
# libraries that a library loads.
if(is_elf)
  add_link_options(LINKER:--disable-new-dtags)
endif()
