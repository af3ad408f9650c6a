<Actor extends="pickups/pickup" classname="ammo_bullets">
  <MeshRenderComponent Mesh="models/powerups/ammo/machinegunam.md3"/>
  <Pickup title="Bullets" icon="icons/icona_machinegun" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="bullets" amount="50"/>
</Actor>
