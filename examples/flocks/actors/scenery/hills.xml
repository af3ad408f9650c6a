<Actor>
  <TerrainComponent Seed="11" Cells="160" CellSize="96" Height="900" HillSize="2600" Texture="textures/flocks/grass" TextureSize="384"/>
</Actor>
