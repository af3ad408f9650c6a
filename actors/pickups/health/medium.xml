<Actor extends="pickups/pickup" classname="item_health">
  <MeshRenderComponent Mesh="models/powerups/health/medium_cross.md3" Extra="models/powerups/health/medium_sphere.md3"/>
  <Pickup title="25 health" icon="icons/iconh_yellow" wait="35s" sound="sound/items/n_health.wav"/>
  <GivesHealth amount="25"/>
</Actor>
