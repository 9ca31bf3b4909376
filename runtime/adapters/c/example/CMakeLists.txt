cmake_minimum_required(VERSION 3.16)
project(parade C)

find_package(mobsmith 0.1 REQUIRED)
find_package(SDL2 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(parade parade.c)
target_link_libraries(parade mobsmith::static SDL2::SDL2 OpenGL::GL)
