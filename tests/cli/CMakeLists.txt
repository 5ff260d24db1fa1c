foreach(name tokenize learn queries pair_file tables usage bad_input spaces atomese bad_atomese
             stored)
  add_test(NAME cli.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:valence>)
endforeach()

if(TARGET library)
  add_executable(example_similar ${PROJECT_SOURCE_DIR}/examples/similar.c)
  target_link_libraries(example_similar PRIVATE library)
  add_test(NAME cli.example
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example.sh $<TARGET_FILE:example_similar>)
  add_executable(example_atoms ${PROJECT_SOURCE_DIR}/examples/atoms.c)
  target_link_libraries(example_atoms PRIVATE library)
  add_test(NAME cli.example_atoms
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example_atoms.sh $<TARGET_FILE:example_atoms>)
endif()
