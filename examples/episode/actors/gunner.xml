<!-- Keeps its distance, and fires in bursts. -->
<Actor extends="base:monsters/monster" classname="monster_gunner">
  <MovementComponent speed="160"/>
  <MeshRenderComponent Mesh="models/gunner.glb"/>
  <Health initial="70" wound_effect="base:effects/metal_debris"/>
  <Monster title="A gunner" reaction="600ms" alert_sound="sound/weapons/change.wav" death_sound="sound/impacts/metal.wav"/>
  <Ranged weapon="base:weapons/machinegun" tag="tag_weapon" power="0.45" skill="0.5" burst="500ms" pause="1500ms"/>
  <Drops>
    <Drop pickup="base:pickups/ammo/bullets"/>
    <Drop pickup="base:pickups/health/small" chance="0.5"/>
  </Drops>
</Actor>
