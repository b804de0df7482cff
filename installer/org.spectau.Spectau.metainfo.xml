<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.spectau.Spectau</id>
  <name>Spectau</name>
  <summary>Analyse spectral images, gene tables, graphs and clock logs</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Drop a data file on the window, and get linked plots and tables, figures for a paper and a report, in a project
      with undo. The analyses run on a GPU if there is one, else on the CPU.
    </p>
    <ul>
      <li>Unmixing and tensor factorisation of spectral images</li>
      <li>Principal components, clustering and heat maps of gene tables</li>
      <li>Communities, centralities, paths and drawings of graphs</li>
      <li>Allan-family statistics and masks for clocks</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.spectau.Spectau.desktop</launchable>
  <provides>
    <binary>spectau</binary>
    <binary>spectau-cli</binary>
    <library>libspectau.so.1</library>
    <mediatype>application/x-spectau-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2026-12-31"/>
    <release version="0.1.0" date="2026-12-29"/>
  </releases>
</component>
