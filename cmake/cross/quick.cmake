# For scripts/cross --quick. A Release build takes the library as one file, which compiles far sooner
# than its parts; this turns its optimization off, and its assertions on.
add_compile_options(-O0 -UNDEBUG)
add_link_options(-O0)
