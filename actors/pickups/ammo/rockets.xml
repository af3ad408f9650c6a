<Actor extends="pickups/pickup" classname="ammo_rockets item_rockets">
  <MeshRenderComponent Mesh="models/powerups/ammo/rocketam.md3"/>
  <Pickup title="Rockets" icon="icons/icona_rocket" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="rockets" amount="5"/>
</Actor>
