<Actor extends="pickups/pickup" classname="ammo_lightning item_cells">
  <MeshRenderComponent Mesh="models/powerups/ammo/lightningam.md3"/>
  <Pickup title="Lightning cells" icon="icons/icona_lightning" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="lightning" amount="60"/>
</Actor>
