<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-spectau-project">
    <comment>Spectau project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="org.spectau.Spectau"/>
    <glob pattern="*.spectau"/>
  </mime-type>
  <mime-type type="text/x-envi-header">
    <comment>ENVI image header</comment>
    <magic><match type="string" offset="0" value="ENVI"/></magic>
    <glob pattern="*.hdr"/>
  </mime-type>
  <mime-type type="application/x-numpy-array">
    <comment>NumPy array</comment>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="text/x-gct">
    <comment>Gene expression table</comment>
    <glob pattern="*.gct"/>
    <glob pattern="*.cdt"/>
    <glob pattern="*.soft"/>
  </mime-type>
  <mime-type type="application/x-anndata">
    <comment>AnnData matrix</comment>
    <glob pattern="*.h5ad"/>
  </mime-type>
  <mime-type type="application/graphml+xml">
    <comment>GraphML graph</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.graphml"/>
  </mime-type>
  <mime-type type="application/gexf+xml">
    <comment>GEXF graph</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.gexf"/>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market file</comment>
    <magic><match type="string" offset="0" value="%%MatrixMarket"/></magic>
    <glob pattern="*.mtx"/>
  </mime-type>
  <mime-type type="text/x-stable32">
    <comment>Stable32 phase or frequency data</comment>
    <glob pattern="*.phd"/>
    <glob pattern="*.frd"/>
  </mime-type>
  <mime-type type="text/x-timelab">
    <comment>TimeLab measurement</comment>
    <glob pattern="*.tim"/>
  </mime-type>
</mime-info>
