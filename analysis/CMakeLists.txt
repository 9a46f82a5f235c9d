texprobe_add_folders(texprobe_analysis HOT .)
target_compile_options(texprobe_analysis PRIVATE -ftree-vectorize)
