# The stopwatches of scripts/bench.

add_executable(spvkiln-measure measure.cpp)
target_compile_options(spvkiln-measure PRIVATE -O1)
target_include_directories(spvkiln-measure SYSTEM PRIVATE ${SPVKILN_TOOLS_INCLUDE})
target_link_libraries(spvkiln-measure PRIVATE spvkiln::spvkiln ${SPVKILN_TOOLS_OPT_LIBRARY}
                      ${SPVKILN_TOOLS_CXX_LIBRARY} Threads::Threads)

# Without the tests' run path, which would slow the start of a process.
add_executable(spvkiln-spawn spawn.c)
add_executable(spvkiln-empty empty.c)
set_target_properties(spvkiln-spawn spvkiln-empty PROPERTIES SKIP_BUILD_RPATH ON)
