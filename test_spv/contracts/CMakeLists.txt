spvkiln_add_test(contracts)
target_compile_definitions(
  test-contracts
  PRIVATE C_COMPILER="${CMAKE_C_COMPILER}"
          INCLUDE_PATH="$<JOIN:$<TARGET_PROPERTY:test-contracts,INCLUDE_DIRECTORIES>,:>")
