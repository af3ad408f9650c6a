<!-- What every monster has. Extend it, and add a Melee or a Ranged. -->
<Actor type="Monster" abstract="true">
  <PhysicsComponent Shape="Controller">
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <!-- With a player's stop_speed, friction would hold a slow walker almost still. -->
  <MovementComponent speed="200" stop_speed="30"/>
  <MeshRenderComponent Mesh="models/players/sarge/lower.md3" Shadow="true"/>
  <Gait/>
  <Health initial="60" maximum="60" keep_body="true" wound_effect="effects/blood"/>
  <Exposure/>
  <Hostile/>
  <Monster/>
  <Hearing/>
  <Patrol/>
  <Flinch/>
  <Infighting/>
</Actor>
