project('consumer', 'c')
executable('program', 'src/main.c', 'src/kernel.c',
  include_directories: 'include', dependencies: dependency('openmp'))
