add_subdirectory(studies)
add_subdirectory(formats)
add_subdirectory(report)
add_subdirectory(cli)
