<!-- Something to practise on. -->
<Actor type="Prop" classname="prop_dummy">
  <PhysicsComponent Shape="Box">
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <MeshRenderComponent Mesh="models/players/sarge/lower.md3" Skin="blue" Shadow="true"/>
  <Health keep_body="true" wound_effect="effects/blood"/>
  <Dummy/>
</Actor>
