<Actor>
  <SkyRenderComponent Box="env/flocks/day"/>
  <FogComponent Color="#c4d3de" Start="700" End="5000"/>
</Actor>
