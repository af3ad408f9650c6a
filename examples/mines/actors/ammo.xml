<Actor extends="base:pickups/ammo/grenades">
  <MeshRenderComponent Color="#60ff90"/>
  <Pickup title="Mines" spots="ammo_grenades" share="0.5"/>
  <GivesAmmo ammo="mines" amount="4"/>
</Actor>
