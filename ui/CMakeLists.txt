set(CMAKE_AUTOMOC ON)

# Qt's headers are compiled once, for every layer here and for the tests.
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(spectau_qt_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
set_target_properties(spectau_qt_headers PROPERTIES AUTOMOC OFF)
target_link_libraries(spectau_qt_headers PRIVATE Qt6::Widgets)
target_precompile_headers(spectau_qt_headers PRIVATE <QtWidgets> <filesystem> <span> <stop_token>)

function(spectau_ui_layer folder)
    spectau_layer(${folder} PREFIX ui ${ARGN})
    target_link_libraries(spectau_ui_${folder} PUBLIC Qt6::Widgets)
    target_precompile_headers(spectau_ui_${folder} REUSE_FROM spectau_qt_headers)
endfunction()

spectau_ui_layer(plot PUBLIC spectau_base PRIVATE Qt6::Charts Qt6::Svg)
spectau_ui_layer(figures PUBLIC spectau_ui_plot spectau_pipeline)
spectau_ui_layer(report PUBLIC spectau_ui_figures spectau_project)
spectau_ui_layer(document PUBLIC spectau_ui_report)
spectau_ui_layer(widgets PUBLIC spectau_ui_plot spectau_pipeline PRIVATE Qt6::Svg)
spectau_ui_layer(window PUBLIC spectau_ui_document spectau_ui_widgets)

# These have no loops over data, and compile in far less time so.
foreach(folder document widgets window)
    target_compile_options(spectau_ui_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

file(GLOB pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(spectau_ui_widgets icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${pictures} ${PROJECT_SOURCE_DIR}/resources/style.qss ${PROJECT_SOURCE_DIR}/resources/help.html)
