set(CMAKE_AUTOMOC ON)

spectau_precompiled_headers(spectau_qt_headers Qt6::Widgets <QtWidgets>)

function(spectau_ui_layer folder)
    spectau_layer(${folder} PREFIX ui HEADERS spectau_qt_headers ${ARGN})
    target_link_libraries(spectau_ui_${folder} PUBLIC Qt6::Widgets)
endfunction()

spectau_ui_layer(plot PUBLIC spectau_base PRIVATE Qt6::Charts Qt6::Svg)
spectau_ui_layer(figures PUBLIC spectau_ui_plot spectau_pipeline)
spectau_ui_layer(report PUBLIC spectau_ui_figures spectau_project)
spectau_ui_layer(document PUBLIC spectau_ui_report)
spectau_ui_layer(widgets PUBLIC spectau_ui_plot spectau_pipeline PRIVATE Qt6::Svg)
spectau_ui_layer(window PUBLIC spectau_ui_document spectau_ui_widgets)
# A new line in this list compiles in seconds so, and tests/extension can link its own.
set_source_files_properties(figures/presenters.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
spectau_glue(spectau_ui_report spectau_ui_document spectau_ui_widgets spectau_ui_window)

file(GLOB pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(spectau_ui_widgets icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${pictures} ${PROJECT_SOURCE_DIR}/resources/style.qss ${PROJECT_SOURCE_DIR}/resources/help.html)
