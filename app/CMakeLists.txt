spectau_layer(command PUBLIC spectau_project PRIVATE spectau_examples CLI11::CLI11)

add_library(spectau_large_pages OBJECT large_pages.cpp)
target_link_libraries(spectau_large_pages PRIVATE spectau_base)

add_executable(spectau-cli cli/main.cpp)
target_link_libraries(spectau-cli PRIVATE spectau_command spectau_large_pages)

if(SPECTAU_GUI)
    add_executable(spectau desktop/main.cpp)
    target_link_libraries(spectau PRIVATE spectau_command spectau_large_pages spectau_ui_shell)
endif()
