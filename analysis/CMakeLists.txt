texprobe_add_folders(texprobe_analysis HOT .)
