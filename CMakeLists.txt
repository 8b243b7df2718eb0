cmake_minimum_required(VERSION 3.20)
project(active_vision)

set(interface_dependencies action_msgs builtin_interfaces geometry_msgs sensor_msgs std_msgs)
foreach(package ament_cmake ament_cmake_python rosidl_default_generators ${interface_dependencies})
  find_package(${package} REQUIRED)
endforeach()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/ros_wheels.cmake)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${interface_dependencies})

# rosidl has already called ament_python_install_package(active_vision), and a second call is an
# error. Install the sources into the same folder, and make rosidl's empty __init__.py a copy of
# ours, so that it does not matter which of the two is installed last.
configure_file(${PROJECT_NAME}/__init__.py rosidl_generator_py/${PROJECT_NAME}/__init__.py COPYONLY)
install(DIRECTORY ${PROJECT_NAME}/ DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME}
  PATTERN "__pycache__" EXCLUDE PATTERN "*.pyc" EXCLUDE PATTERN "*.nb[ci]" EXCLUDE)

file(GLOB executables CONFIGURE_DEPENDS LIST_DIRECTORIES false scripts/*)
install(PROGRAMS ${executables} DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS scripts/active-vision DESTINATION bin)
# Compile the inner loops now, so that the first start is quick. If that fails, the first start does.
if(NOT DEFINED STAGED_FOR_PIP)
  install(CODE "execute_process(
    COMMAND \"${Python3_EXECUTABLE}\" -m active_vision.cli compile
    WORKING_DIRECTORY \"${CMAKE_INSTALL_PREFIX}/${PYTHON_INSTALL_DIR}\")")
endif()
install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME})
install(FILES resource/${PROJECT_NAME} DESTINATION share/ament_index/resource_index/packages)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
