# macOS on Arm, with Zig's clang, which brings the system's headers and stubs of its libraries.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
find_program(ZIG zig REQUIRED)
set(CMAKE_C_COMPILER ${ZIG} cc -target aarch64-macos)
set(CMAKE_C_FLAGS_INIT -fno-sanitize=undefined) # Zig's default without optimization
set(CMAKE_C_ARCHIVE_CREATE "${ZIG} ar qcs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")
# CMake insists on Apple's tool, which only installing would run. Zig has none.
set(CMAKE_INSTALL_NAME_TOOL false)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR}) # which has no libraries to find
