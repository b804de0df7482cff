# A user's project. tests/app/bindings/c/installed builds it.
cmake_minimum_required(VERSION 3.16)
project(User LANGUAGES C)
find_package(Spectau 0.1 REQUIRED)
find_package(Threads REQUIRED)
add_executable(user user.c)
target_link_libraries(user PRIVATE Spectau::Spectau Threads::Threads m)
