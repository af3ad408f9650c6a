<Actor type="Flag" classname="team_CTF_blueflag">
  <PhysicsComponent Shape="Trigger">
    <RigidBodyTransform Scale="40 40 60"/>
  </PhysicsComponent>
  <MeshRenderComponent Mesh="models/brushfire/flag_blue.md3"/>
  <LightRenderComponent Color="#3070ff"/>
  <Flag owners="blue"/>
</Actor>
