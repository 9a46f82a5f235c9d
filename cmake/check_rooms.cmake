# Fails the build if a file includes a header from a room above its own. docs/architecture.md
# describes the rooms.
# Usage: cmake -D ROOT=FOLDER -P check_rooms.cmake

# From the lowest row up. A file belongs to the first that matches its path.
set(rows
    "^include/"
    "^analysis/"
    "^probes/(core|cuda)/"
    "^probes/"
    "^host/(devices|formats|options|report)/"
    "^host/(cli|library|teaching)/")

function(find_row path result)
  set(number 0)
  foreach(row IN LISTS rows)
    if(path MATCHES "${row}")
      set(${result} ${number} PARENT_SCOPE)
      return()
    endif()
    math(EXPR number "${number} + 1")
  endforeach()
  message(FATAL_ERROR "${path} is in no room; see cmake/check_rooms.cmake")
endfunction()

set(patterns "")
foreach(folder analysis host include probes)
  list(APPEND patterns "${ROOT}/${folder}/*.[ch]pp" "${ROOT}/${folder}/*.cu" "${ROOT}/${folder}/*.cuh")
endforeach()
file(GLOB_RECURSE files RELATIVE "${ROOT}" ${patterns})
foreach(file IN LISTS files)
  find_row("${file}" own)
  file(STRINGS "${ROOT}/${file}" lines REGEX "^ *# *include *[<\"]")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" header "${line}")
    if(header MATCHES "\\.\\./")
      message(SEND_ERROR "${file} includes ${header}; name a header from the project's root")
    elseif(header MATCHES "^(cuda[._]|probes/cuda/)" AND NOT header STREQUAL probes/cuda/cuda_device.hpp
           AND NOT file MATCHES "^probes/cuda/|\\.cuh?$")
      message(SEND_ERROR "${file} includes ${header}, but only probes/cuda/ and CUDA files see CUDA")
    elseif(header MATCHES "^(analysis|host|probes)/")
      find_row("${header}" other)
      if(other GREATER own)
        message(SEND_ERROR "${file} includes ${header}, which is in a room above its own")
      endif()
    endif()
  endforeach()
endforeach()
