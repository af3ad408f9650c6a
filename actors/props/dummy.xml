<!-- Something to practise on. -->
<Actor type="Prop" classname="prop_dummy">
  <PhysicsComponent Shape="Box">
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <HitRegionsComponent>
    <Region name="head" shape="sphere" at="0 0 25" radius="7.5"/>
    <Region name="torso" at="0 0 8" size="18 24 18"/>
    <Region name="legs" at="0 0 -12.5" size="16 20 23"/>
  </HitRegionsComponent>
  <MeshRenderComponent Mesh="models/players/sarge/lower.md3" Skin="blue" Shadow="true"/>
  <Health keep_body="true" wound_effect="effects/blood"/>
  <Dummy/>
</Actor>
