<Actor extends="pickups/pickup" classname="ammo_cells item_spikes">
  <MeshRenderComponent Mesh="models/powerups/ammo/plasmaam.md3"/>
  <Pickup title="Plasma cells" icon="icons/icona_plasma" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="cells" amount="30"/>
</Actor>
