# Language, warnings and build flavours, for every target of the project and no one else's.

include(CheckSymbolExists)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# The library is standard C, and sees nothing more: Core.cmake marks its targets.
add_compile_definitions($<$<NOT:$<BOOL:$<TARGET_PROPERTY:SPVKILN_STANDARD_C>>>:_GNU_SOURCE>)

if(MSVC)
  add_compile_options(/W3 /utf-8 /fp:precise "$<$<BOOL:${SPVKILN_WERROR}>:/WX>")
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_CXX_FLAGS_RELEASE "") # Tests and thin wrappers: slower to compile than to run.
  # Folding must round each float operation as the source spells it, on every host.
  add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wvla
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                      "$<$<BOOL:${SPVKILN_WERROR}>:-Werror>")
  check_symbol_exists(__i386__ "" SPVKILN_HAS_X87)
  if(SPVKILN_HAS_X87)
    add_compile_options(-msse2 -mfpmath=sse)
  endif()
endif()

set(is_elf OFF)
if(UNIX AND NOT APPLE AND NOT EMSCRIPTEN)
  set(is_elf ON)
  # A library that is linked and never called still costs every process its loading.
  add_link_options(LINKER:--as-needed)
endif()

if(SPVKILN_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  # The tests' C++ is not what is in question, and instrumenting it doubles its compile time.
  set(sanitize -fsanitize=${SPVKILN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitize}>")
  add_link_options(-fsanitize=${SPVKILN_SANITIZE})
endif()
