<!-- Too wide for a narrow door. Its blow throws a player across the room. -->
<Actor extends="base:monsters/monster" classname="monster_brute">
  <PhysicsComponent>
    <RigidBodyTransform Position="0 0 22" Scale="60 60 92"/>
  </PhysicsComponent>
  <MovementComponent speed="190" eye_height="58" crouch_scale="0" jump_speed="0" ladder_speed="0"/>
  <MeshRenderComponent Mesh="models/brute.glb"/>
  <Health initial="420" burst_at="-200" wound_effect="base:effects/metal_debris"/>
  <Monster title="A brute" alert_sound="sound/movers/doors/dr1_strt.wav" death_sound="sound/movers/doors/dr1_end.wav"/>
  <Flinch chance="0.15" interval="3s"/>
  <Melee damage="25" knockback="110" reach="36" animation="TORSO_SMASH" wind_up="400ms" recovery="600ms"/>
  <Drops>
    <Drop pickup="base:pickups/health/large"/>
  </Drops>
</Actor>
