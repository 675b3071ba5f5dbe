project('sample', 'c', 'cpp', default_options: ['werror=true'])
support = include_directories('../../support')
library = shared_library('library', 'library.c', include_directories: support)
executable('app', 'main.cpp', include_directories: support, link_with: library)
