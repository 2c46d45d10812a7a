# The library as WebAssembly. The build's npm/ folder is a package, ready for `npm pack`.

set(package ${PROJECT_BINARY_DIR}/npm)
configure_file(package.json.in ${package}/package.json @ONLY)
foreach(file IN ITEMS index.js index.d.ts README.md ../../LICENSE)
  configure_file(${file} ${package} COPYONLY)
endforeach()

set(exports version pipeline_create pipeline_destroy pipeline_add_flag pipeline_error run_bytes
    result_destroy result_status result_words result_word_count result_messages result_log
    result_report)
list(TRANSFORM exports PREPEND _spvkiln_)
list(JOIN exports "," exports)

# Linking at -O2 would also run Binaryen, and conda-forge's is too old for its Emscripten. The code
# is compiled at -O2 all the same.
string(APPEND CMAKE_EXE_LINKER_FLAGS_RELEASE " -O1")
add_executable(spvkiln_wasm $<TARGET_OBJECTS:spvkiln_sealed>)
set_target_properties(spvkiln_wasm PROPERTIES OUTPUT_NAME spvkiln LINKER_LANGUAGE C
                      RUNTIME_OUTPUT_DIRECTORY ${package})
target_link_options(
  spvkiln_wasm PRIVATE --no-entry -sEXPORT_ES6 -sEXPORTED_FUNCTIONS=_malloc,_free,${exports}
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,UTF8ToString -sINCOMING_MODULE_JS_API=stdin,wasmBinary
  -sALLOW_MEMORY_GROWTH
  # Deep types need 256 KiB, four times the default, and more without optimization. The stack lies
  # first in memory, so that an overflow would trap and not write over data.
  -sSTACK_SIZE=1MB -Wl,--stack-first)
