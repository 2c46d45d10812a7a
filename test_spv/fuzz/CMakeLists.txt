# The mutator and the properties serve libFuzzer's targets, the damage run and test_spv/safety.

add_library(spvkiln_fuzzing STATIC mutator.c properties.c referee.c)
target_link_libraries(spvkiln_fuzzing PUBLIC spvkiln_core)

add_executable(damage-modules programs/damage_modules.c)
target_link_libraries(damage-modules PRIVATE spvkiln_fuzzing)

if(SPVKILN_SANITIZE MATCHES "fuzzer-no-link")
  add_custom_target(fuzzers)
  foreach(name IN ITEMS modules files flags)
    add_executable(fuzz-${name} programs/fuzz_${name}.c)
    target_link_libraries(fuzz-${name} PRIVATE spvkiln_fuzzing)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
  endforeach()
endif()
