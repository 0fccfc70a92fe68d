name: optimization
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.14
  - cvxopt>=1.3
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - numpy>=2.1
  - pillow>=10
  - scikit-learn>=1.6
  - scipy>=1.16
  - threadpoolctl>=3.1
