<!-- Any model as a part of the level: give it a `Mesh`. The world editor places bare models as this. -->
<Actor type="Prop">
  <PhysicsComponent Shape="Mesh"/>
  <MeshRenderComponent/>
  <Obstacle/>
</Actor>
