# The mutator and the properties serve libFuzzer's targets, the damage run and test_spv/safety.

add_library(spvkiln_fuzzing STATIC detours.c mutator.c properties.c referee.c)
target_link_libraries(spvkiln_fuzzing PUBLIC spvkiln_core)

foreach(name IN ITEMS damage detour)
  add_executable(${name}-modules programs/${name}_modules.c)
  target_link_libraries(${name}-modules PRIVATE spvkiln_fuzzing)
endforeach()

if(SPVKILN_SANITIZE MATCHES "fuzzer-no-link")
  add_custom_target(fuzzers)
  foreach(name IN ITEMS modules files flags)
    add_executable(fuzz-${name} programs/fuzz_${name}.c)
    target_link_libraries(fuzz-${name} PRIVATE spvkiln_fuzzing)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
  endforeach()
endif()
