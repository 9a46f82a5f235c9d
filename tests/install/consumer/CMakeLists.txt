# A project of its own, which knows texprobe only as an installed package.
cmake_minimum_required(VERSION 3.22)
project(capacities LANGUAGES CXX)

find_package(texprobe REQUIRED)

add_executable(capacities capacities.cpp)
target_link_libraries(capacities PRIVATE texprobe::texprobe)

add_executable(cache_size cache_size.cpp)
target_link_libraries(cache_size PRIVATE texprobe::texprobe)
