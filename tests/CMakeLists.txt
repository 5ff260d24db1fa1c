# One program holds every test of the library. Each file TOPIC.c outside support/ is a topic.
find_library(cmocka_LIBRARY cmocka REQUIRED)
file(GLOB SUITE_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(FILTER SUITE_SOURCES EXCLUDE REGEX "^cli/")
add_executable(suite ${SUITE_SOURCES})
target_include_directories(suite PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(suite PRIVATE core ${cmocka_LIBRARY})

# Debian has no static cmocka, so a copy lies beside the program, to be carried with it.
file(REAL_PATH ${cmocka_LIBRARY} CMOCKA_FILE)
file(COPY_FILE ${CMOCKA_FILE} ${CMAKE_CURRENT_BINARY_DIR}/libcmocka.so.0 ONLY_IF_DIFFERENT)
set_target_properties(suite PROPERTIES BUILD_RPATH "$ORIGIN")

# The sanitizers cannot see into a driver's kernels, and would report its leaks.
set(DEVICES cpu)
if(NOT VALENCE_SANITIZE)
  list(APPEND DEVICES opencl cuda)
endif()

list(FILTER SUITE_SOURCES EXCLUDE REGEX "^support/")
foreach(source ${SUITE_SOURCES})
  string(REGEX REPLACE "\\.c$" "" topic ${source})
  set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS TOPIC="${topic}")
  foreach(device ${DEVICES})
    add_test(NAME ${device}/${topic} COMMAND suite ${topic})
    # Tests run side by side, and threads that spin would starve each other.
    set_tests_properties(
      ${device}/${topic} PROPERTIES ENVIRONMENT "VALENCE_DEVICE=${device};OMP_WAIT_POLICY=passive"
                                    SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} race_tests REGEX "^RACE_TEST")
  if(race_tests AND opencl IN_LIST DEVICES)
    add_test(NAME races/${topic} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-races
                                         $<TARGET_FILE:suite> ${topic})
    set_tests_properties(races/${topic} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  endif()
endforeach()

add_subdirectory(cli)
