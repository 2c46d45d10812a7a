# spvkiln_add_shaders(TARGET SOURCES file...
#                     [FLAGS flag...]            spvkiln's; default -O
#                     [OUTPUT_DIR dir]           default ${CMAKE_CURRENT_BINARY_DIR}/TARGET
#                     [TARGET_ENV env]           default vulkan1.1
#                     [FORMAT binary|c]          lit.frag gives lit.frag.spv or lit.frag.h
#                     [INCLUDE_DIRS dir...] [DEFINES NAME[=VALUE]...] [GLSLANG_OPTIONS option...])
#
# Compiles each source with glslang and cooks it, again only when it, a file that it includes, the
# flags, a file that they name or spvkiln has changed. HLSL is named NAME.STAGE.hlsl, starts at main,
# and is legalized before FLAGS apply. A source below the current folder keeps its relative path.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Lists the files that flags name, and makes their paths absolute: as with DEPENDS, a file is in the
# source folder if it exists there, and else in the build folder.
function(_spvkiln_find_flag_files flags_variable files_variable)
  string(REGEX REPLACE "(-Oconfig|--next-stage);" "\\1=" given "${${flags_variable}}")
  set(flags "")
  set(files "")
  foreach(flag IN LISTS given)
    if(flag MATCHES "^(-Oconfig=|--next-stage=)([^$].*)")
      set(name ${CMAKE_MATCH_1})
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 NORMALIZE OUTPUT_VARIABLE file)
      if(NOT EXISTS ${file})
        cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE
                   OUTPUT_VARIABLE file)
      endif()
      list(APPEND files ${file})
      set(flag ${name}${file})
    endif()
    list(APPEND flags ${flag})
  endforeach()
  set(${flags_variable} "${flags}" PARENT_SCOPE)
  set(${files_variable} "${files}" PARENT_SCOPE)
endfunction()

function(spvkiln_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIR;TARGET_ENV;FORMAT"
                        "SOURCES;FLAGS;INCLUDE_DIRS;DEFINES;GLSLANG_OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR NOT "${arg_FORMAT}" MATCHES "^(|binary|c)$")
    message(FATAL_ERROR "spvkiln_add_shaders(${target}): see the usage in ${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
  endif()
  find_program(SPVKILN_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR HINTS ENV VULKAN_SDK
               PATH_SUFFIXES bin REQUIRED)

  if(NOT DEFINED arg_FLAGS AND NOT FLAGS IN_LIST arg_KEYWORDS_MISSING_VALUES)
    set(arg_FLAGS -O)
  endif()
  if(NOT arg_TARGET_ENV)
    set(arg_TARGET_ENV vulkan1.1)
  endif()
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR ${target})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set(extension .spv)
  if(arg_FORMAT STREQUAL "c")
    set(extension .h)
  endif()

  # glslang takes vulkan1.1spv1.4 as two environments, and knows one OpenGL.
  string(REGEX MATCHALL "[a-z]+[0-9.]+" glslang_env ${arg_TARGET_ENV})
  list(TRANSFORM glslang_env REPLACE "^spv" "spirv")
  list(TRANSFORM glslang_env PREPEND "--target-env;")
  list(PREPEND glslang_env -V)
  if(arg_TARGET_ENV MATCHES "^opengl")
    set(glslang_env -G)
  endif()
  list(TRANSFORM arg_DEFINES PREPEND -D)
  set(options --quiet ${glslang_env} ${arg_DEFINES} ${arg_GLSLANG_OPTIONS})
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND options -I${folder})
  endforeach()

  _spvkiln_find_flag_files(arg_FLAGS flag_files)

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    if(name MATCHES "^\\.\\./")
      cmake_path(GET source FILENAME name)
    endif()
    set(compiled ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/${name}.spv)
    set(cooked ${arg_OUTPUT_DIR}/${name}${extension})
    if(cooked IN_LIST outputs)
      message(FATAL_ERROR "spvkiln_add_shaders(${target}): two sources would make ${cooked}")
    endif()
    list(APPEND outputs ${cooked})

    set(hlsl_options "")
    set(hlsl_flags "")
    if(name MATCHES "\\.hlsl$")
      set(hlsl_options -D -Od -e main)
      set(hlsl_flags --legalize-hlsl)
    endif()
    cmake_path(GET compiled PARENT_PATH compiled_dir)
    cmake_path(GET cooked PARENT_PATH cooked_dir)
    add_custom_command(
      OUTPUT ${compiled}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${compiled_dir}
      COMMAND ${SPVKILN_GLSLANG} ${hlsl_options} ${options} --depfile ${compiled}.d -o ${compiled} ${source}
      DEPENDS ${source}
      DEPFILE ${compiled}.d
      COMMENT "Compiling ${name}"
      VERBATIM)
    add_custom_command(
      OUTPUT ${cooked}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${cooked_dir}
      COMMAND spvkiln::command --target-env=${arg_TARGET_ENV} ${hlsl_flags} ${arg_FLAGS} ${compiled} -o ${cooked}
      DEPENDS ${compiled} ${flag_files} spvkiln::command
      COMMENT "Cooking ${name}"
      VERBATIM)
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()

cmake_policy(POP)
